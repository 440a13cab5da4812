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
  adw_dep.found() ? 'bench-scroll.c' : [],
  dependencies: adw_dep.found() ? app_dep : core_dep,
)
