libraries += dependency('sqlite3', version: '>=3.40')

sources += files(
  'btree.c',
  'check.c',
  'column.c',
  'db.c',
  'descriptors.c',
  'dismissals.c',
  'files.c',
  'folders.c',
  'index.c',
  'items.c',
  'names.c',
  'roster.c',
  'rows.c',
  'schema.c',
  'sheet.c',
)
