<?xml version="1.0"?>
<robot name="arm">
  <link name="base">
    <collision><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.11" length="0.1"/></geometry></collision>
  </link>
  <link name="turret">
    <collision><origin xyz="0 0 0.1"/><geometry><cylinder radius="0.08" length="0.2"/></geometry></collision>
  </link>
  <link name="upper_arm">
    <collision><origin xyz="0 0 0.2"/><geometry><box size="0.08 0.08 0.5"/></geometry></collision>
  </link>
  <link name="forearm">
    <collision><origin xyz="0 0 0.17"/><geometry><box size="0.06 0.06 0.42"/></geometry></collision>
  </link>
  <link name="wrist">
    <collision><origin xyz="0 0 0.04"/><geometry><cylinder radius="0.035" length="0.14"/></geometry></collision>
  </link>
  <link name="hand">
    <collision><origin xyz="0 0 0.03"/><geometry><box size="0.04 0.14 0.06"/></geometry></collision>
  </link>
  <joint name="pan" type="revolute">
    <parent link="base"/><child link="turret"/>
    <origin xyz="0 0 0.1"/><axis xyz="0 0 1"/><limit lower="-3.1" upper="3.1" effort="50" velocity="2"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/><child link="upper_arm"/>
    <origin xyz="0 0.125 0.14"/><axis xyz="0 1 0"/><limit lower="-2.2" upper="2.2" effort="50" velocity="2"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/><child link="forearm"/>
    <origin xyz="0 -0.075 0.4"/><axis xyz="0 1 0"/><limit lower="-2.8" upper="2.8" effort="50" velocity="2"/>
  </joint>
  <joint name="pitch" type="revolute">
    <parent link="forearm"/><child link="wrist"/>
    <origin xyz="0 -0.07 0.35"/><axis xyz="0 1 0"/><limit lower="-2.4" upper="2.4" effort="50" velocity="2"/>
  </joint>
  <joint name="roll" type="revolute">
    <parent link="wrist"/><child link="hand"/>
    <origin xyz="0 0 0.11"/><axis xyz="0 0 1"/><limit lower="-3.1" upper="3.1" effort="50" velocity="2"/>
  </joint>
</robot>
