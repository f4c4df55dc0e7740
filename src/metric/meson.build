sources += files(
  'colour_space.c',
  'emd.c',
  'metrics.c',
  'quadratic.c',
  'vector.c',
)
