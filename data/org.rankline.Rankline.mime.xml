<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-clog">
    <comment>MPE trace (CLOG)</comment>
    <generic-icon name="org.rankline.Rankline"/>
    <glob pattern="*.clog"/>
  </mime-type>
  <mime-type type="application/x-clog2">
    <comment>MPE trace (CLOG2)</comment>
    <generic-icon name="org.rankline.Rankline"/>
    <glob pattern="*.clog2"/>
    <magic>
      <match type="string" offset="0" value="CLOG-02."/>
    </magic>
  </mime-type>
  <mime-type type="application/x-rankline-view">
    <comment>Rankline view</comment>
    <sub-class-of type="application/json"/>
    <generic-icon name="org.rankline.Rankline"/>
    <glob pattern="*.rankline"/>
  </mime-type>
</mime-info>
