// Says why the game cannot be played here, or else loads it. It is no module, since a page that is
// opened from a file may load none.
{
  const refuse = (why) => {
    document.getElementById("progress").hidden = true;
    document.getElementById("message").textContent = why;
  };
  if (location.protocol === "file:") {
    refuse(
      "A browser cannot play this game from a file. Put its folder on a web server, or run " +
        "“python3 -m http.server” in the folder and open localhost:8000.",
    );
  } else if (!document.createElement("canvas").getContext("webgl2")) {
    refuse(
      "This game needs WebGL 2. Turn on hardware acceleration in your browser’s settings, or try " +
        "a newer browser.",
    );
  } else {
    import("./page.js").catch((error) => refuse(`The game could not be loaded. ${error.message}`));
  }
}
