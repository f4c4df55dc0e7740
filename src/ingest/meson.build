sources += files(
  'export.c',
  'import.c',
  'imported.c',
  'intake.c',
  'ledger.c',
  'recipe.c',
  'record.c',
  'remove.c',
  'survey.c',
  'targets.c',
  'update.c',
  'walk.c',
)
