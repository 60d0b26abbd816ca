// One quad for each instance. Its style is three texels of a table.
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 heading;
layout(location = 2) in uint style;

uniform sampler2D styles;
// The screen's size in units, and pixels to a unit.
uniform vec3 screen;
// Where in the table the figures begin.
uniform int first_figure;
uniform float last_level;
// The pixels of the image in one of the texture, which is more than 1 if it was shrunk to fit.
uniform vec2 coarseness;

out vec2 texel;
flat out vec4 bounds;
flat out vec4 tint;
// Flash, glow, level, and how sharply pixels meet.
flat out vec4 manner;
// A figure's position and heading. Its numbers are in `outline` and `bounds`.
flat out vec4 pose;
// The last is 1 for a figure, and 0 for a picture.
flat out vec4 outline;

bool is_figure() {
    return style >= 0x80000000u;
}

vec4 style_part(int part) {
    int at = (int(style & 0x7fffffffu) + (is_figure() ? first_figure : 0)) * 3 + part;
    int width = textureSize(styles, 0).x;
    return texelFetch(styles, ivec2(at % width, at / width), 0);
}

void main() {
    vec4 shape = style_part(0);
    vec4 source = style_part(1);
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 local = (corner * 2.0 - 1.0) * shape.xy;
    if (is_figure()) {
        // It reaches a pixel further, for its smooth edge.
        bool is_box = shape.z < 0.0;
        vec2 low = is_box ? -shape.xy : min(shape.xy, min(source.xy, source.zw));
        vec2 high = is_box ? shape.xy : max(shape.xy, max(source.xy, source.zw));
        local = mix(low - 1.0 / screen.z, high + 1.0 / screen.z, corner);
    }
    vec2 place = position + heading * local.x + vec2(-heading.y, heading.x) * local.y;
    gl_Position = vec4((place / screen.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);

    vec2 shrinks = source.zw / (2.0 * abs(shape.xy) * screen.z);
    float zoom = 1.0 / max(shrinks.x, shrinks.y);
    float level = clamp(-log2(zoom) - 0.4, 0.0, last_level);
    // Sampling stays this far inside, so that no neighbouring picture bleeds in.
    vec2 inset = min(0.5 * exp2(ceil(level)) * coarseness, source.zw / 2.0);
    bool is_whole = zoom > 0.99 && abs(zoom - round(zoom)) < 0.01;
    texel = source.xy + corner * source.zw;
    bounds = vec4(source.xy + inset, source.xy + source.zw - inset);
    tint = style_part(2);
    manner = vec4(shape.zw, level, is_whole ? 1000.0 : max(zoom, 1.0));
    pose = vec4(position, heading);
    outline = vec4(shape.xyz, is_figure() ? 1.0 : 0.0);
    if (is_figure()) {
        bounds = source;
    }
}
