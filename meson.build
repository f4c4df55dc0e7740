project(
  'likeness',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['warning_level=2', 'optimization=3', 'debug=false'],
)

cc = meson.get_compiler('c')
if not cc.version().version_compare(cc.get_id() == 'clang' ? '>=22' : '>=16')
  error('Likeness needs GCC 16 or Clang 22. Name one in CC, and remove the build folder.')
endif
add_project_arguments(
  '-std=c23', # the c_std option knows it only from Meson 1.4 on
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  # Descriptors must come out the same on every CPU, so no multiply and add may be fused.
  '-ffp-contract=off',
  '-fno-math-errno',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wvla',
  language: 'c',
)
if get_option('b_sanitize') != 'none'
  add_project_arguments(
    '-DLK_SANITIZED',
    '-fno-sanitize-recover=all',
    '-fno-sanitize=function', # GLib's destructors are called through casts
    language: 'c',
  )
endif

public = include_directories('include')
internal = include_directories('include', 'src')
maths = cc.find_library('m')

subdir('src/kernel')
subdir('tests/kernels')
if get_option('kernels_only')
  subdir_done()
endif

glib = dependency('glib-2.0', version: '>=2.74', include_type: 'system')
xxhash = dependency('libxxhash')

programs_folder = get_option('prefix') / get_option('libexecdir') / 'likeness'

subdir('src')
subdir('decoder')
decoder = executable(
  'likeness-decoder',
  decoder_sources,
  dependencies: [likeness_internal, decoder_libraries],
  install: true,
  install_dir: programs_folder,
)
subdir('cli')
subdir('server')
cli = declare_dependency(
  link_whole: static_library(
    'cli',
    cli_sources,
    dependencies: [likeness, glib],
    include_directories: cli_include,
  ),
  dependencies: [likeness, glib, maths],
  include_directories: cli_include,
)
program = executable('likeness', 'cli/hand_over.c', dependencies: cli, install: true)
executable(
  'likeness-server',
  server_sources,
  dependencies: [cli, server_libraries],
  include_directories: server_include,
  install: true,
  install_dir: programs_folder,
)
executable('example-search', 'examples/search.c', dependencies: likeness)
subdir('packaging')
subdir('tests')
subdir('bench')
subdir('tools')
