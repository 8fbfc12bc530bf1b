//! Pictures.

use std::io::Cursor;

use drawbridge_mail::extract::Extracted;
use image::{DynamicImage, ImageFormat, RgbImage, RgbaImage};

use crate::read;

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn shrunk(bytes: &[u8]) -> RgbImage {
    let Extracted::Image { media_type, bytes } = read("a.png", bytes) else { panic!("no picture") };
    assert!(media_type == "image/jpeg" && bytes.len() <= 700_000);
    image::load_from_memory(&bytes).unwrap().to_rgb8()
}

#[test]
fn a_small_picture_is_passed_on_under_its_true_type() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::WebP] {
        let bytes = encoded(RgbImage::new(8, 8), format);
        let media_type = format.to_mime_type().to_owned();
        assert_eq!(read("a.png", &bytes), Extracted::Image { media_type, bytes });
    }
}

#[test]
fn a_wide_or_heavy_picture_is_shrunk_onto_white() {
    let wide = shrunk(&encoded(RgbaImage::new(4000, 20), ImageFormat::Png));
    assert_eq!((wide.dimensions(), wide.get_pixel(0, 0).0), ((2000, 10), [255; 3]));

    let mut heavy = encoded(RgbImage::new(30, 20), ImageFormat::Png);
    heavy.resize(700_001, 0);
    assert_eq!(shrunk(&heavy).dimensions(), (30, 20));
}

#[test]
fn a_shrunk_photo_stays_upright() {
    let photo = encoded(RgbImage::new(4000, 16), ImageFormat::Jpeg);
    let turned =
        b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    assert_eq!(shrunk(&[&photo[..2], turned, &photo[2..]].concat()).dimensions(), (8, 2000));
}

#[test]
fn a_broken_or_enormous_picture_is_unreadable() {
    let png = encoded(RgbImage::new(8, 8), ImageFormat::Png);
    assert_eq!(read("a.png", &png[..40]), Extracted::Unreadable);
    let mut gif = encoded(RgbImage::new(8, 8), ImageFormat::Gif);
    gif[6..10].fill(0xff);
    assert_eq!(read("a.gif", &gif), Extracted::Unreadable);
}
