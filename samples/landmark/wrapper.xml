<?xml version="1.0" encoding="UTF-8"?>
<!-- Every box on the page is built alike. The heading is a landmark that picks one of them,
     and the virtual root (IsRoot) gives one record for each of its stories. -->
<Pattern>
  <Node tag="DIV" stateIndex="grayed">
    <Node tag="H2" stateIndex="grayed">
      <Node tag="TEXT" stateIndex="grayed" regexpr="Sport"/>
    </Node>
    <Node tag="UL" stateIndex="grayed">
      <Node tag="LI" stateIndex="grayed" IsRoot="true">
        <Node tag="A:url" stateIndex="checked">
          <Node tag="TEXT:title" stateIndex="checked"/>
        </Node>
        <Node tag="SPAN:comments" stateIndex="checked_implied" regexpr="(\d+)"/>
      </Node>
    </Node>
  </Node>
</Pattern>
