checks = files(
  'colour.c',
  'plane.c',
  'texture.c',
  'distance.c',
  'jpeg_walk.c',
  'resample.c',
  'product.c',
  'signs.c',
  'sweep.c',
  'stencil.c',
  'mix.c',
  'neural.c',
  'transport.c',
  'patch.c',
  'sift.c',
  'sheets.c',
  'hamming.c',
)

test(
  'kernels',
  executable(
    'test_kernels',
    ['main.c', checks],
    dependencies: maths,
    link_with: kernels,
    include_directories: internal,
    build_by_default: false,
  ),
  protocol: 'tap',
  timeout: 300,
)
