sources += files(
  'drawing.c',
  'painting.c',
  'swatches.c',
  'colour_space.c',
  'emd.c',
  'affine.c',
  'consensus.c',
  'landmarks.c',
  'constellation.c',
  'metrics.c',
  'quadratic.c',
  'vector.c',
)
