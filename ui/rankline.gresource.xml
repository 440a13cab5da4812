<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/rankline/Rankline">
    <file>rl-attribute-details.ui</file>
    <file>rl-attribute-options.ui</file>
    <file>rl-attribute-row.ui</file>
    <file>rl-attributes-pane.ui</file>
    <file>rl-attributes.css</file>
    <file>rl-filter-pane.ui</file>
    <file>rl-legend-pane.ui</file>
    <file>rl-task-bar.ui</file>
    <file>rl-window.ui</file>
    <file>style.css</file>
    <file>icons/scalable/actions/rl-filter-symbolic.svg</file>
    <file>icons/scalable/apps/org.rankline.Rankline.svg</file>
  </gresource>
</gresources>
