sources += files(
  'metrics.c',
  'vector.c',
)
