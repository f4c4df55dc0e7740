sources += files(
  'formats.c',
  'fvecs.c',
  'layout.c',
  'npy.c',
  'number.c',
  'reader.c',
  'text.c',
  'writer.c',
)
