sources += files(
  'kmeans.c',
  'points.c',
  'validity.c',
)
