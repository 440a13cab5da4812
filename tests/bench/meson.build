executable(
  'rankline-bench',
  'bench-flood.c',
  'bench-frames.c',
  'bench-load.c',
  'bench-measure.c',
  'bench-synth.c',
  'bench.c',
  dependencies: core_dep,
)
