# The globals that selene allows. Their types are in engine/script/definitions/.
base: luau
globals:
  camera:
    any: true
  clear_missiles:
    any: true
  count:
    any: true
  damage:
    any: true
  emit:
    any: true
  find:
    any: true
  find_all:
    any: true
  game:
    any: true
  hud:
    any: true
  input:
    any: true
  load_scene:
    any: true
  nearest:
    any: true
  play_effect:
    any: true
  play_music:
    any: true
  play_sound:
    any: true
  players:
    any: true
  scene:
    any: true
  send:
    any: true
  set_component:
    any: true
  shake_screen:
    any: true
  spawn:
    any: true
  suggest:
    any: true
  wait:
    any: true
  wait_for:
    any: true
  wait_until:
    any: true
