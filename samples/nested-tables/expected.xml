<?xml version="1.0" encoding="UTF-8"?>
<parts>
  <assembly>
    <assembly>
      <assembly>
        <name>Hub</name>
        <part>Axle</part>
        <part>Bearings</part>
      </assembly>
      <name>Front wheel</name>
      <part>Rim</part>
      <part>Spokes</part>
    </assembly>
    <assembly>
      <name>Saddle</name>
      <part>Seat post</part>
    </assembly>
    <name>Frame set</name>
    <part>Frame</part>
    <part>Fork</part>
  </assembly>
  <assembly>
    <name>Lights</name>
    <part>Dynamo</part>
    <part>Lamp</part>
  </assembly>
</parts>
