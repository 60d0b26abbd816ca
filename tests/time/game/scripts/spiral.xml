<bulletml>
  <action label="top">
    <repeat><times>999</times><action>
      <fire>
        <direction type="sequence">37</direction>
        <bullet><action>
          <changeDirection><direction type="relative">90</direction><term>20</term></changeDirection>
          <wait>30</wait>
          <changeSpeed><speed>3</speed><term>10</term></changeSpeed>
        </action></bullet>
      </fire>
      <wait>7</wait>
    </action></repeat>
  </action>
</bulletml>
