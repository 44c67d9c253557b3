<?xml version="1.0" encoding="UTF-8"?>
<!-- Each node takes the first child that fits it, and that choice is final. -->
<Pattern>
  <Node tag="DIV" stateIndex="grayed">
    <Node tag="P" stateIndex="grayed">
      <Node tag="B:dish" stateIndex="checked"/>
    </Node>
    <Node tag="EM:note" stateIndex="checked_implied"/>
    <Node tag="SPAN:price" stateIndex="checked"/>
  </Node>
</Pattern>
