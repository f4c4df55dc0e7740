sources += files(
  'affine.c',
  'colour_space.c',
  'consensus.c',
  'constellation.c',
  'drawing.c',
  'landmarks.c',
  'metrics.c',
  'painting.c',
  'swatch_list.c',
  'swatches.c',
  'vector.c',
)
