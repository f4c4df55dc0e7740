# One line a family. Each is compiled once for every instruction set below.
families = files(
  'stencil.c',
  'colour.c',
  'plane.c',
  'texture.c',
  'product.c',
  'signs.c',
  'grid.c',
  'sweep.c',
  'resample.c',
  'distance.c',
  'hamming.c',
  'mix.c',
  'spectrum.c',
  'warp.c',
  'neural.c',
  'transport.c',
  'sheets.c',
  'patch.c',
  'sift.c',
  'jpeg_walk.c',
)

avx2 = ['-mavx2', '-mbmi', '-mbmi2', '-mfma', '-mpopcnt']
avx512 = avx2 + ['-mavx512bw', '-mavx512dq', '-mavx512vl', '-mprefer-vector-width=512']
vnni = avx512 + ['-mavx512vnni', '-mavx512vpopcntdq']
plain = ['-fno-tree-vectorize', '-fno-tree-slp-vectorize']
instruction_sets = {
  'x86_64': {'plain': plain, 'avx2': avx2, 'avx512': avx512, 'vnni': vnni},
  'aarch64': {'plain': plain, 'neon': []},
}.get(host_machine.cpu_family(), {'plain': []})

# UBSan's checks keep loops from being vectorised, which makes the command's tests ten times as
# slow. So only the plain kernels have them.
vectorised = ['-O3', '-fno-sanitize=undefined']

variants = []
foreach isa, flags : instruction_sets
  variants += static_library(
    'kernels-' + isa,
    families,
    c_args: (isa == 'plain' ? [] : vectorised) + flags + ['-DLK_ISA=' + isa, '-fno-trapping-math'],
    include_directories: internal,
    gnu_symbol_visibility: 'hidden',
  )
endforeach

kernels = static_library(
  'kernels',
  'isa.c',
  link_whole: variants,
  include_directories: internal,
  gnu_symbol_visibility: 'hidden',
)
