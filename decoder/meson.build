# Debian's libvips links GPL libraries, and is slow to start, so only this program uses it.
decoder_sources = files(
  'loaders.c',
  'main.c',
  'mesh.c',
  'neighbours.c',
  'pixels.c',
  'portrait.c',
  'raw.c',
)
assimp = dependency('assimp', version: '>=5')
decoder_libraries = [
  declare_dependency(
    dependencies: assimp.partial_dependency(compile_args: true),
    compile_args: '-DASSIMP_FILE="libassimp.so.@0@"'.format(assimp.version().split('.')[0]),
  ),
  # Its own link flags ask for the C++ and OpenMP development files, which a C program does not need.
  dependency('libraw', include_type: 'system').partial_dependency(compile_args: true),
  cc.find_library('raw'),
  dependency('vips', version: '>=8.14', include_type: 'system'),
]
