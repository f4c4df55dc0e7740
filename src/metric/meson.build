sources += files(
  'colour_space.c',
  'emd.c',
  'affine.c',
  'consensus.c',
  'constellation.c',
  'metrics.c',
  'quadratic.c',
  'vector.c',
)
