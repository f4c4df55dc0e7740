# Each folder adds its own files and libraries.
sources = []
libraries = [glib, maths, xxhash]
folders = [
  'base',
  'text',
  'cluster',
  'metric',
  'media',
  'model',
  'vectors',
  'feature',
  'store',
  'ingest',
  'search',
  'dupes',
  'eval',
]
foreach folder : folders
  subdir(folder)
endforeach

core = static_library(
  'likeness',
  sources,
  c_args: [
    '-DLK_VERSION="@0@"'.format(meson.project_version()),
    '-DLK_PROGRAMS="@0@"'.format(programs_folder),
  ],
  dependencies: libraries,
  link_whole: kernels,
  include_directories: internal,
  gnu_symbol_visibility: 'hidden',
)

# Programs see the public header alone; tests and tools see inside.
likeness = declare_dependency(link_with: core, include_directories: public)
likeness_internal = declare_dependency(
  link_with: core,
  include_directories: internal,
  dependencies: libraries,
)
