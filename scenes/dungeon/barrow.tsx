<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="barrow" tilewidth="32" tileheight="32" tilecount="40" columns="8">
 <image source="tiles.png" width="256" height="160"/>
 <tile id="26">
  <animation>
   <frame tileid="26" duration="130"/>
   <frame tileid="27" duration="130"/>
   <frame tileid="28" duration="130"/>
  </animation>
 </tile>
 <tile id="30" type="cracked">
  <properties>
   <property name="weakens_to" value="crumbling"/>
  </properties>
 </tile>
 <tile id="31" type="crumbling">
  <properties>
   <property name="breaks" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="32" type="gate"/>
 <tile id="33" type="urn">
  <properties>
   <property name="breaks" type="bool" value="true"/>
   <property name="holds" value="heart"/>
  </properties>
 </tile>
 <tile id="35" type="rubble"/>
</tileset>
