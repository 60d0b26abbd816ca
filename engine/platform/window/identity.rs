//! A window's title and icon.

use std::sync::Arc;

use eframe::egui::{Context, IconData, ViewportCommand};
use image::{DynamicImage, RgbaImage};

use crate::assets::Image;
use crate::scene::Scene;

/// A larger icon is shrunk, since X11 drops one that does not fit in a request.
const LARGEST_ICON: u32 = 128;

/// How the desktop shows a window.
#[derive(Clone, Default, PartialEq)]
pub struct Identity {
    pub(super) title: String,
    pub(super) id: String,
    pub(super) icon: Option<Arc<IconData>>,
}

impl Identity {
    /// `untitled` is for a scene that has no `title`.
    pub fn of(scene: &Scene, untitled: String) -> Self {
        let settings = &scene.settings;
        let icon = settings.icon.as_ref().and_then(|path| scene.media.images.get(path));
        Self {
            // A system may refuse a title with a control character in it.
            title: settings.title.as_deref().unwrap_or(&untitled).replace(char::is_control, " "),
            id: settings.id.as_deref().unwrap_or("volley").to_owned(),
            icon: icon.and_then(icon_of).map(Arc::new),
        }
    }

    /// Gives an open window another's title and icon.
    pub fn change_to(&mut self, new: Self, ctx: &Context) {
        if *self != new {
            ctx.send_viewport_cmd(ViewportCommand::Title(new.title.clone()));
            ctx.send_viewport_cmd(ViewportCommand::Icon(new.icon.clone()));
            *self = new;
        }
    }
}

fn icon_of(image: &Image) -> Option<IconData> {
    let mut pixels = RgbaImage::from_raw(image.width, image.height, image.rgba.to_vec())?;
    if image.width.max(image.height) > LARGEST_ICON {
        pixels = DynamicImage::from(pixels).thumbnail(LARGEST_ICON, LARGEST_ICON).into_rgba8();
    }
    Some(IconData { width: pixels.width(), height: pixels.height(), rgba: pixels.into_raw() })
}
