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
  'merge',
  'search',
  'dupes',
  'eval',
]
foreach folder : folders
  subdir(folder)
endforeach

# A line X(name) in one of these tables adds PREFIXname.c, unless it says which file it is in.
prefixes = {
  'feature/methods.h': 'feature/',
  'metric/metric.h': 'metric/',
  'search/reranker.h': 'search/rerank_',
  'search/route.h': 'search/route_',
}
foreach table, prefix : prefixes
  foreach line : import('fs').read(table).split('\n')
    if line.startswith('    X(') and not line.contains('/* in ')
      sources += files(prefix + line.split('(')[1].split(')')[0] + '.c')
    endif
  endforeach
endforeach

if get_option('b_sanitize') == 'thread'
  sources += files('../tests/tsan/locks.c')
endif

# In a header, so that another prefix recompiles only the files that include it.
configure_file(
  output: 'build_facts.h',
  configuration: {
    'LK_VERSION': '"@0@"'.format(meson.project_version()),
    'LK_PROGRAMS': '"@0@"'.format(programs_folder),
  },
)

core = static_library(
  'likeness-core',
  sources,
  dependencies: libraries,
  link_whole: kernels,
  include_directories: internal,
  gnu_symbol_visibility: 'hidden',
)

# The project's own programs link the static library, with which they start sooner.
shared = shared_library(
  'likeness',
  link_whole: core,
  dependencies: libraries,
  version: meson.project_version(),
  install: true,
)

# Programs see the public header alone; tests and tools see inside.
likeness = declare_dependency(link_with: core, include_directories: public)
likeness_internal = declare_dependency(
  link_with: core,
  include_directories: internal,
  dependencies: libraries,
)
