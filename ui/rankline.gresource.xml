<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/rankline/Rankline">
    <file>rl-attribute-details.ui</file>
    <file>rl-attribute-options.ui</file>
    <file>rl-attribute-row.ui</file>
    <file>rl-attributes-pane.ui</file>
    <file>rl-attributes.css</file>
    <file>rl-details-pane.ui</file>
    <file>rl-filter-pane.ui</file>
    <file>rl-go-to.ui</file>
    <file>rl-legend-pane.ui</file>
    <file>rl-legend-row.ui</file>
    <file>rl-legend.css</file>
    <file>rl-messages-pane.ui</file>
    <file>rl-panes.css</file>
    <file>rl-problems-pane.ui</file>
    <file>rl-search-bar.ui</file>
    <file>rl-sheet.ui</file>
    <file>rl-stats-pane.ui</file>
    <file>rl-task-bar.ui</file>
    <file>rl-window.ui</file>
    <file>style.css</file>
    <file>icons/scalable/actions/rl-filter-symbolic.svg</file>
    <file>icons/scalable/apps/org.rankline.Rankline.svg</file>
  </gresource>
</gresources>
