<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/rankline/Rankline">
    <file>rl-attribute-details.ui</file>
    <file>rl-attribute-options.ui</file>
    <file>rl-attribute-row.ui</file>
    <file>rl-attributes-pane.ui</file>
    <file>rl-attributes.css</file>
    <file>rl-filter-pane.ui</file>
  </gresource>
</gresources>
