sources += files(
  'canvas.c',
  'edges.c',
  'gabor.c',
  'gradient.c',
  'shape.c',
  'silhouette.c',
  'methods.c',
  'moments.c',
  'planes.c',
)
