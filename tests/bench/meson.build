executable(
  'rankline-bench',
  'bench-attributes.c',
  'bench-figure.c',
  'bench-flood.c',
  'bench-frames.c',
  'bench-load.c',
  'bench-measure.c',
  'bench-stored.c',
  'bench-synth.c',
  'bench.c',
  adw_dep.found() ? ['bench-scroll.c', 'bench-window.c'] : [],
  dependencies: adw_dep.found() ? app_dep : core_dep,
)
