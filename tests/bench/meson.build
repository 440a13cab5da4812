executable(
  'rankline-bench',
  'bench-actions.c',
  'bench-attributes.c',
  'bench-flood.c',
  'bench-frames.c',
  'bench-load.c',
  'bench-measure.c',
  'bench-stored.c',
  'bench-synth.c',
  'bench.c',
  dependencies: core_dep,
)
