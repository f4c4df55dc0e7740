sources += files(
  'choice.c',
  'error.c',
  'image.c',
  'pool.c',
)
