//! Paints a draw list with OpenGL: one instanced call for each batch.

#![expect(unsafe_code, reason = "every OpenGL call is unsafe")]

use std::mem::offset_of;

use eframe::egui_glow::ShaderVersion;
use eframe::glow::{self, Context, HasContext, PixelUnpackData};

use super::upload::{halvings, levels_to_upload};
use crate::assets::Image;
use crate::draw::{DrawList, Instance, Style, Texture};
use crate::platform::terminal::say;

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
            let (style_table, uploaded) = Default::default();
            let max_side = gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE).max(1) as u32;
            Ok(Self {
                program,
                layout,
                instances,
                styles,
                style_table,
                uploaded,
                paintings: 0,
                max_side,
            })
        }
    }

    /// Fills the viewport, which is `width` pixels across. egui has set premultiplied blending.
    pub fn paint(&mut self, gl: &Context, list: &DrawList, width: f32) {
        self.paintings += 1;
        self.style_table.clear();
        self.style_table.extend(list.styles.iter().map(texels_of));
        let rows = list.styles.len().div_ceil(STYLES_PER_ROW);
        self.style_table.resize(rows * STYLES_PER_ROW, [0.0; 12]);
        // SAFETY: the context is current. The table has exactly the texels that are declared, and
        // each call draws as many instances as have just been put in the buffer.
        unsafe {
            let uniform = |name| gl.get_uniform_location(self.program, name);
            let (last_level, is_smooth) = (uniform("last_level"), uniform("is_smooth"));
            let (image_size, coarseness) = (uniform("image_size"), uniform("coarseness"));
            gl.use_program(Some(self.program));
            let size = list.size;
            gl.uniform_3_f32(uniform("screen").as_ref(), size.x, size.y, width / size.x);
            gl.uniform_1_i32(uniform("styles").as_ref(), 1);
            gl.active_texture(glow::TEXTURE1);
            gl.bind_texture(glow::TEXTURE_2D, Some(self.styles));
            let table = PixelUnpackData::Slice(Some(bytemuck::cast_slice(&self.style_table)));
            let (across, down, floats) =
                (3 * STYLES_PER_ROW as i32, rows as i32, glow::RGBA32F as i32);
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                floats,
                across,
                down,
                0,
                glow::RGBA,
                glow::FLOAT,
                table,
            );
            gl.active_texture(glow::TEXTURE0);
            gl.bind_vertex_array(Some(self.layout));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.instances));
            for batch in &list.batches {
                gl.bind_texture(glow::TEXTURE_2D, self.name_of(gl, &batch.texture));
                gl.uniform_1_f32(last_level.as_ref(), batch.texture.levels().count() as f32 - 1.0);
                gl.uniform_1_i32(is_smooth.as_ref(), batch.texture.smooth.into());
                let Image { width, height, .. } = batch.texture.image;
                gl.uniform_2_f32(image_size.as_ref(), width as f32, height as f32);
                let [x, y] = halvings(&batch.texture, self.max_side).map(|it| (1 << it) as f32);
                gl.uniform_2_f32(coarseness.as_ref(), x, y);
                let bytes = bytemuck::cast_slice(&batch.instances);
                gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::STREAM_DRAW);
                gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, batch.instances.len() as i32);
            }
            gl.bind_vertex_array(None);
            let now = self.paintings;
            for stale in self.uploaded.extract_if(.., |each| now - each.used_on > KEPT_FOR) {
                gl.delete_texture(stale.name);
            }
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

fn texels_of(style: &Style) -> [f32; 12] {
    let share = |byte: u8| f32::from(byte) / 255.0;
    let shape = [style.half.x, style.half.y, share(style.flash), style.glow.into()];
    bytemuck::cast([shape, style.source.map(f32::from), style.tint.0.map(share)])
}

fn link(gl: &Context) -> Result<glow::Program, String> {
    let header = match ShaderVersion::get(gl).is_embedded() {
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
