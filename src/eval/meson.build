sources += files(
  'chart.c',
  'clue_list.c',
  'concepts.c',
  'evaluate.c',
  'gallery.c',
  'graphs.c',
  'html.c',
  'judge.c',
  'lists.c',
  'measures.c',
  'pen.c',
  'qrels.c',
  'report.c',
  'significance.c',
  'study.c',
  'trec.c',
  'trial.c',
  'truth.c',
)

# Loaded when a graph is first drawn, so only its headers are needed here.
pango = dependency('pangocairo', include_type: 'system')
libraries += pango.partial_dependency(compile_args: true, includes: true)
