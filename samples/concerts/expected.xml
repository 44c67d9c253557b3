<?xml version="1.0" encoding="UTF-8"?>
<result>
  <concert>
    <day>2031-05-03</day>
    <time>11:00</time>
    <work>Schubert: Forellenquintett</work>
    <work>Dvořák: Klavierquintett</work>
    <hall>Kammersaal</hall>
    <price>24.50</price>
    <seats>85</seats>
  </concert>
  <concert>
    <day>2031-05-03</day>
    <time>20:00</time>
    <work>Mahler: Sinfonie Nr. 2</work>
    <hall>Großer Saal</hall>
    <price>1250.00</price>
    <seats>1.140</seats>
  </concert>
  <concert>
    <day>2031-05-17</day>
    <time>18:00</time>
    <work>Bläserserenade</work>
    <hall>Hof</hall>
  </concert>
</result>
