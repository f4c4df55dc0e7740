assets = custom_target(
  'assets',
  input: 'embed.py',
  output: 'assets.c',
  depfile: 'assets.d',
  command: [find_program('python3'), '@INPUT@', '@OUTPUT@', '@DEPFILE@'],
)
server_include = include_directories('.')
server_libraries = dependency('libmicrohttpd', version: '>=0.9.75', include_type: 'system')
server_sources = [assets] + files(
  'api/browsing.c',
  'api/dupes.c',
  'api/indexing.c',
  'api/info.c',
  'api/items.c',
  'api/pictures.c',
  'api/query.c',
  'api/search.c',
  'api/stream.c',
  'clients.c',
  'download.c',
  'guard.c',
  'job.c',
  'lane.c',
  'listener.c',
  'page.c',
  'reply.c',
  'request.c',
  'routes.c',
  'serve.c',
  'server.c',
  'uploads.c',
)
