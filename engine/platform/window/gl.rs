//! Paints a draw list with OpenGL: one instanced call for each batch.

#![expect(unsafe_code, reason = "every OpenGL call is unsafe")]

use std::mem::offset_of;

use glow::{Context, HasContext, PixelUnpackData};

use super::upload::{halvings, levels_to_upload};
use crate::assets::Image;
use crate::draw::{DrawList, Figure, Geometry, Instance, Style, Texture};
use crate::math::Vec2;
use crate::platform::terminal::say;
use crate::schema::Color;

/// Styles in one row of their table.
const STYLES_PER_ROW: usize = 256;
/// A texture is freed once this many paintings have done without it.
const KEPT_FOR: u64 = 600;

struct Uploaded {
    texture: Texture,
    name: glow::Texture,
    used_on: u64,
}

/// Every method must be given the context that made it, while that is current.
pub struct GlPainter {
    program: glow::Program,
    layout: glow::VertexArray,
    instances: glow::Buffer,
    styles: glow::Texture,
    style_table: Vec<[f32; 12]>,
    uploaded: Vec<Uploaded>,
    /// Pixel art is painted on this at its own size, and then enlarged.
    small: (glow::Framebuffer, glow::Texture),
    paintings: u64,
    /// The most pixels that this GPU takes along a side of a texture.
    max_side: u32,
}

impl GlPainter {
    pub fn new(gl: &Context) -> Result<Self, String> {
        // SAFETY: the context is current, and each object is made before it is used.
        unsafe {
            let program = link(gl)?;
            let (layout, instances) = (gl.create_vertex_array()?, gl.create_buffer()?);
            gl.bind_vertex_array(Some(layout));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(instances));
            let (stride, heading, style) = (
                size_of::<Instance>() as i32,
                offset_of!(Instance, heading) as i32,
                offset_of!(Instance, style) as i32,
            );
            gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, stride, 0);
            gl.vertex_attrib_pointer_f32(1, 2, glow::SHORT, true, stride, heading);
            gl.vertex_attrib_pointer_i32(2, 1, glow::UNSIGNED_INT, stride, style);
            for attribute in 0..3 {
                gl.enable_vertex_attrib_array(attribute);
                gl.vertex_attrib_divisor(attribute, 1);
            }
            gl.bind_vertex_array(None);
            let styles = new_texture(gl, glow::NEAREST, glow::NEAREST, 0)?;
            let small = (gl.create_framebuffer()?, new_texture(gl, glow::LINEAR, glow::LINEAR, 0)?);
            let (style_table, uploaded) = Default::default();
            let max_side = gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE).max(1) as u32;
            Ok(Self {
                program,
                layout,
                instances,
                styles,
                style_table,
                uploaded,
                small,
                paintings: 0,
                max_side,
            })
        }
    }

    /// Fills the viewport, which is its left, bottom, width and height in pixels. The caller has
    /// set it, with a scissor and premultiplied blending.
    pub fn paint(&mut self, gl: &Context, list: &DrawList, viewport: [i32; 4]) {
        self.paintings += 1;
        let (size, [left, bottom, width, height]) = (list.size, viewport);
        let is_enlarged =
            list.pixel_art && width as f32 > size.x && size.max_element() <= self.max_side as f32;
        let source = [0, 0, size.x as u16, size.y as u16];
        // A framebuffer's rows go upward.
        let half = size * Vec2::new(0.5, -0.5);
        let whole = Style { half, source, tint: Color::WHITE, flash: 0, glow: false };
        self.style_table.clear();
        self.style_table.extend(list.styles.iter().chain([&whole]).map(texels_of));
        self.style_table.extend(list.figures.iter().map(figure_texels));
        // SAFETY: the context is current, and each object was made by `new`. The small texture is
        // given no pixels, and is not sampled while it is painted on.
        unsafe {
            self.begin(gl, list);
            if is_enlarged {
                let (window, (framebuffer, texture)) =
                    (gl.get_parameter_framebuffer(glow::FRAMEBUFFER_BINDING), self.small);
                let (across, down, flat) = (size.x as i32, size.y as i32, glow::TEXTURE_2D);
                let (format, bytes, none) =
                    (glow::RGBA8 as i32, glow::UNSIGNED_BYTE, PixelUnpackData::Slice(None));
                gl.bind_texture(flat, Some(texture));
                gl.tex_image_2d(flat, 0, format, across, down, 0, glow::RGBA, bytes, none);
                gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
                let target = glow::COLOR_ATTACHMENT0;
                gl.framebuffer_texture_2d(glow::FRAMEBUFFER, target, flat, Some(texture), 0);
                gl.disable(glow::SCISSOR_TEST);
                gl.clear_color(0.0, 0.0, 0.0, 0.0);
                gl.clear(glow::COLOR_BUFFER_BIT);
                self.aim(gl, size, [0, 0, across, down]);
                self.paint_batches(gl, list);

                gl.bind_framebuffer(glow::FRAMEBUFFER, window);
                gl.enable(glow::SCISSOR_TEST);
                self.aim(gl, size, [left, bottom, width, height]);
                gl.bind_texture(flat, Some(texture));
                self.sampling(gl).set(gl, size, 0, false, [0, 0]);
                draw(gl, &[Instance::new(size / 2.0, Vec2::X, list.styles.len() as u32)]);
            } else {
                self.aim(gl, size, viewport);
                self.paint_batches(gl, list);
            }
            gl.bind_vertex_array(None);
            let now = self.paintings;
            for stale in self.uploaded.extract_if(.., |each| now - each.used_on > KEPT_FOR) {
                gl.delete_texture(stale.name);
            }
        }
    }

    /// Binds the program, and uploads the table of styles.
    fn begin(&mut self, gl: &Context, list: &DrawList) {
        let rows = self.style_table.len().div_ceil(STYLES_PER_ROW);
        self.style_table.resize(rows * STYLES_PER_ROW, [0.0; 12]);
        // SAFETY: the context is current, and the table has exactly the texels that are declared.
        unsafe {
            let uniform = |name| gl.get_uniform_location(self.program, name);
            gl.use_program(Some(self.program));
            gl.uniform_1_i32(uniform("styles").as_ref(), 1);
            gl.uniform_1_i32(uniform("first_figure").as_ref(), list.styles.len() as i32 + 1);
            gl.uniform_1_i32(uniform("is_hard").as_ref(), list.pixel_art.into());
            gl.active_texture(glow::TEXTURE1);
            gl.bind_texture(glow::TEXTURE_2D, Some(self.styles));
            let table = PixelUnpackData::Slice(Some(bytemuck::cast_slice(&self.style_table)));
            let (across, down, floats) =
                (3 * STYLES_PER_ROW as i32, rows as i32, glow::RGBA32F as i32);
            let flat = glow::TEXTURE_2D;
            gl.tex_image_2d(flat, 0, floats, across, down, 0, glow::RGBA, glow::FLOAT, table);
            gl.active_texture(glow::TEXTURE0);
            gl.bind_vertex_array(Some(self.layout));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.instances));
        }
    }

    /// Makes a screen of this size fill a viewport.
    fn aim(&self, gl: &Context, size: Vec2, viewport @ [left, bottom, width, height]: [i32; 4]) {
        // SAFETY: the context is current, and the program is in use.
        unsafe {
            let uniform = |name| gl.get_uniform_location(self.program, name);
            gl.viewport(left, bottom, width, height);
            gl.uniform_3_f32(uniform("screen").as_ref(), size.x, size.y, width as f32 / size.x);
            gl.uniform_4_f32_slice(uniform("viewport").as_ref(), &viewport.map(|it| it as f32));
        }
    }

    fn sampling(&self, gl: &Context) -> Sampling {
        // SAFETY: the context is current, and the program is linked.
        let uniform = |name| unsafe { gl.get_uniform_location(self.program, name) };
        Sampling(["image_size", "last_level", "is_smooth", "coarseness"].map(uniform))
    }

    fn paint_batches(&mut self, gl: &Context, list: &DrawList) {
        let sampling = self.sampling(gl);
        for batch in &list.batches {
            let (texture, name) = (&batch.texture, self.name_of(gl, &batch.texture));
            // SAFETY: the context is current, and the texture is one that it made.
            unsafe { gl.bind_texture(glow::TEXTURE_2D, name) };
            let size = Vec2::new(texture.image.width as f32, texture.image.height as f32);
            let (last_level, halved) =
                (texture.levels().count() - 1, halvings(texture, self.max_side));
            sampling.set(gl, size, last_level, texture.smooth, halved);
            draw(gl, &batch.instances);
        }
    }

    fn name_of(&mut self, gl: &Context, texture: &Texture) -> Option<glow::Texture> {
        if let Some(known) = self.uploaded.iter_mut().find(|known| known.texture.is(texture)) {
            known.used_on = self.paintings;
            return Some(known.name);
        }
        let (Image { width, height, .. }, limit) = (&texture.image, self.max_side);
        if *width.max(height) > limit && !texture.is_ink() {
            say(format!(
                "warning: an image of {width} × {height} pixels is drawn with less detail, since \
                 this graphics card takes {limit} a side; split it to keep it sharp"
            ));
        }
        let name = upload(gl, texture, limit).ok()?;
        self.uploaded.push(Uploaded { texture: texture.clone(), name, used_on: self.paintings });
        Some(name)
    }
}

/// Sets up for `paint` as egui does on a desktop. A background is shown as if over black.
#[cfg(target_os = "emscripten")]
pub fn begin_viewport(
    gl: &Context,
    [left, bottom, width, height]: [i32; 4],
    background: Option<[u8; 4]>,
) {
    // SAFETY: the context is current, and no call takes a pointer.
    unsafe {
        gl.enable(glow::SCISSOR_TEST);
        gl.scissor(left, bottom, width, height);
        gl.enable(glow::BLEND);
        gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
        if let Some([red, green, blue, alpha]) =
            background.map(|it| it.map(|byte| f32::from(byte) / 255.0))
        {
            gl.clear_color(red * alpha, green * alpha, blue * alpha, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
        }
    }
}

/// The uniforms that describe the bound texture.
struct Sampling([Option<glow::UniformLocation>; 4]);

impl Sampling {
    fn set(&self, gl: &Context, size: Vec2, last_level: usize, is_smooth: bool, halved: [u32; 2]) {
        let ([x, y], places) = (halved.map(|times| (1 << times) as f32), &self.0);
        // SAFETY: the context is current, and these are uniforms of the program in use.
        unsafe {
            gl.uniform_2_f32(places[0].as_ref(), size.x, size.y);
            gl.uniform_1_f32(places[1].as_ref(), last_level as f32);
            gl.uniform_1_i32(places[2].as_ref(), is_smooth.into());
            gl.uniform_2_f32(places[3].as_ref(), x, y);
        }
    }
}

fn draw(gl: &Context, instances: &[Instance]) {
    // SAFETY: the context is current, and it draws as many instances as are put in the buffer.
    unsafe {
        let bytes = bytemuck::cast_slice(instances);
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::STREAM_DRAW);
        gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, instances.len() as i32);
    }
}

/// Its third number is -1 for a box, and a triangle's outer edges.
fn figure_texels(figure: &Figure) -> [f32; 12] {
    let (first, kind, rest) = match figure.geometry {
        Geometry::Box { half, radius, thickness } => (half, -1.0, [radius, thickness, 0.0, 0.0]),
        Geometry::Triangle { corners: [a, b, c], outer } => (a, outer.into(), [b.x, b.y, c.x, c.y]),
    };
    let tint = figure.tint.0.map(|byte| f32::from(byte) / 255.0);
    bytemuck::cast([[first.x, first.y, kind, figure.glow.into()], rest, tint])
}

fn texels_of(style: &Style) -> [f32; 12] {
    let share = |byte: u8| f32::from(byte) / 255.0;
    let shape = [style.half.x, style.half.y, share(style.flash), style.glow.into()];
    bytemuck::cast([shape, style.source.map(f32::from), style.tint.0.map(share)])
}

fn link(gl: &Context) -> Result<glow::Program, String> {
    let header = match gl.version().is_embedded {
        true => "#version 300 es\nprecision highp float;\nprecision highp sampler2D;\n",
        false => "#version 330 core\n",
    };
    let sources = [
        (glow::VERTEX_SHADER, include_str!("instances.vert")),
        (glow::FRAGMENT_SHADER, include_str!("instances.frag")),
    ];
    // SAFETY: the context is current, and each object is made before it is used.
    unsafe {
        let program = gl.create_program()?;
        for (stage, source) in sources {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, &format!("{header}{source}"));
            gl.compile_shader(shader);
            if !gl.get_shader_compile_status(shader) {
                return Err(gl.get_shader_info_log(shader));
            }
            gl.attach_shader(program, shader);
            gl.delete_shader(shader);
        }
        gl.link_program(program);
        if gl.get_program_link_status(program) {
            Ok(program)
        } else {
            Err(gl.get_program_info_log(program))
        }
    }
}

/// Leaves the texture bound.
fn new_texture(
    gl: &Context,
    shrunk: u32,
    enlarged: u32,
    last_level: u32,
) -> Result<glow::Texture, String> {
    let settings = [
        (glow::TEXTURE_MIN_FILTER, shrunk),
        (glow::TEXTURE_MAG_FILTER, enlarged),
        (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
        (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
        (glow::TEXTURE_MAX_LEVEL, last_level),
    ];
    // SAFETY: the context is current, and no call takes a pointer.
    unsafe {
        let name = gl.create_texture()?;
        gl.bind_texture(glow::TEXTURE_2D, Some(name));
        for (setting, value) in settings {
            gl.tex_parameter_i32(glow::TEXTURE_2D, setting, value as i32);
        }
        Ok(name)
    }
}

fn upload(gl: &Context, texture: &Texture, max_side: u32) -> Result<glow::Texture, String> {
    let last_level = texture.levels().count() as u32 - 1;
    let name = new_texture(gl, glow::LINEAR_MIPMAP_LINEAR, glow::LINEAR, last_level)?;
    for (level, pixels) in (0..).zip(levels_to_upload(texture, max_side)) {
        let (width, height, format) =
            (pixels.width() as i32, pixels.height() as i32, glow::RGBA8 as i32);
        let (data, bytes) = (PixelUnpackData::Slice(Some(&pixels)), glow::UNSIGNED_BYTE);
        // SAFETY: the context is current, and `pixels` has four bytes for each pixel.
        unsafe {
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                level,
                format,
                width,
                height,
                0,
                glow::RGBA,
                bytes,
                data,
            )
        };
    }
    Ok(name)
}
