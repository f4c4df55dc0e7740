sources += files(
  'arena.c',
  'choice.c',
  'error.c',
  'image.c',
  'path.c',
  'pool.c',
  'select.c',
)
