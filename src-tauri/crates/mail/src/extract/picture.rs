//! Pictures, made to fit what MCP clients accept.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, Limits, Rgb, RgbImage};

use super::Extracted;

/// As base64 this stays under the megabyte that some clients allow a result.
const MAX_BYTES: usize = 700_000;
/// Pixels of a side. Models refuse more once a conversation holds many pictures.
const MAX_SIDE: u32 = 2000;
/// Bytes of decoded pixels, which is room for a photo of 60 megapixels.
const MAX_DECODED_BYTES: u64 = 200_000_000;
const JPEG_QUALITY: u8 = 80;

/// Even a small picture is decoded and typed by its content: a client that passes on a broken or
/// mislabelled one has its whole request refused.
pub(super) fn read(bytes: &[u8]) -> ImageResult<Extracted> {
    let format = image::guess_format(bytes)?;
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    let side = picture.width().max(picture.height());
    if bytes.len() <= MAX_BYTES && side <= MAX_SIDE {
        let media_type = format.to_mime_type().to_owned();
        return Ok(Extracted::Image { media_type, bytes: bytes.to_vec() });
    }
    let mut side = side.min(MAX_SIDE);
    picture = picture.thumbnail(side, side);
    picture.apply_orientation(orientation);
    loop {
        let mut bytes = Vec::new();
        JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)
            .encode_image(&on_white(&picture))?;
        if bytes.len() <= MAX_BYTES {
            return Ok(Extracted::Image { media_type: "image/jpeg".to_owned(), bytes });
        }
        side = side * 2 / 3;
        picture = picture.thumbnail(side, side);
    }
}

/// JPEG has no transparency, and without a ground black text would stand on black.
fn on_white(picture: &DynamicImage) -> RgbImage {
    let pixels = picture.to_rgba8();
    RgbImage::from_fn(pixels.width(), pixels.height(), |x, y| {
        let [red, green, blue, alpha] = pixels.get_pixel(x, y).0.map(u16::from);
        Rgb([red, green, blue].map(|value| (255 - (255 - value) * alpha / 255) as u8))
    })
}
