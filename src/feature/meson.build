sources += files(
  'canvas.c',
  'methods.c',
  'moments.c',
  'planes.c',
)
