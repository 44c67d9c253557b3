<?xml version="1.0" encoding="UTF-8"?>
<auction>
  <lot>
    <item>Rangefinder, 35 mm, with case</item>
    <price>
      <currency>$</currency>
      <amount>1249.00</amount>
    </price>
    <bids>7</bids>
    <closes>Mar-14 18:05</closes>
  </lot>
  <lot>
    <item>Tripod, ash &amp; brass</item>
    <price>
      <currency>£</currency>
      <amount>18.50</amount>
    </price>
    <bids>0</bids>
    <closes>Mar-15 09:30</closes>
  </lot>
  <lot>
    <item>Lens, 90 mm f/2.8</item>
    <price>
      <currency>EUR</currency>
      <amount>310.00</amount>
    </price>
    <bids>12</bids>
    <closes>Mar-17 21:45</closes>
  </lot>
</auction>
