<bulletml>
  <action label="top">
    <repeat>
      <times>9999</times>
      <action>
        <fire>
          <direction type="sequence">20 + $rand * 30</direction>
          <bullet>
            <action>
              <changeSpeed><speed>1 + $rand</speed><term>6</term></changeSpeed>
              <wait>5</wait>
              <fire><direction>$rand * 9</direction><bullet /></fire>
            </action>
          </bullet>
        </fire>
        <wait>3</wait>
      </action>
    </repeat>
  </action>
</bulletml>
