//! Tiled's JSON formats, old and new, as the tree that the same file has in XML.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::element::Element;
use super::report::Problem;
use crate::diagnostics::SourceText;
use crate::scene::reader::Place;

const MAX_DEPTH: usize = 64;
const MAX_ELEMENTS: usize = 1_000_000;
const MAX_ATTRIBUTES: usize = 64;

type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// `kind` is the root's name, for the older files that do not give it.
pub fn parse(kind: &str, source: SourceText, file: &Place) -> Result<Element, Problem> {
    let root: &RawValue = serde_json::from_str(source.text).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        source.fault_on_line(error.line() as u32, format!("not valid JSON: {cause}"))
    })?;
    let mut root = Converter { source, file, elements: 0 }.element(kind, root, 0)?;
    if let Some(stated) = root.get("type") {
        root.name = stated.to_owned();
    }
    Ok(root)
}

struct Converter<'a> {
    source: SourceText<'a>,
    file: &'a Place,
    elements: usize,
}

/// A string, number or bool as an attribute's value.
fn plain(value: &RawValue) -> Option<String> {
    match value.get().as_bytes().first()? {
        b'"' => serde_json::from_str(value.get()).ok(),
        b'{' | b'[' | b'n' => None,
        _ => Some(value.get().to_owned()),
    }
}

fn is_list(value: &RawValue) -> bool {
    value.get().starts_with('[')
}

impl<'a> Converter<'a> {
    fn place(&self, value: &RawValue) -> Place {
        self.file.part(self.source.span_of(value.get()))
    }

    fn open<T: Deserialize<'a>>(&self, value: &'a RawValue, form: &str) -> Result<T, Problem> {
        let wrong = |_| Problem::At(self.place(value), format!("Tiled writes {form} here"));
        serde_json::from_str(value.get()).map_err(wrong)
    }

    fn fields(&self, value: &'a RawValue) -> Result<Fields<'a>, Problem> {
        self.open(value, "`{...}`")
    }

    fn items(&self, value: &'a RawValue) -> Result<Vec<&'a RawValue>, Problem> {
        self.open(value, "`[...]`")
    }

    fn begin(&mut self, name: &str, value: &RawValue, depth: usize) -> Result<Element, Problem> {
        let element = Element::new(name, self.place(value));
        self.elements += 1;
        if depth > MAX_DEPTH {
            Err(element.problem(format!("values nest over {MAX_DEPTH} deep")))
        } else if self.elements > MAX_ELEMENTS {
            Err(element.problem(format!("the file has over {MAX_ELEMENTS} parts")))
        } else {
            Ok(element)
        }
    }

    fn element(
        &mut self,
        name: &str,
        value: &'a RawValue,
        depth: usize,
    ) -> Result<Element, Problem> {
        let (mut element, mut fields) = (self.begin(name, value, depth)?, self.fields(value)?);
        if fields.len() > MAX_ATTRIBUTES {
            return Err(element.problem(format!("an object has over {MAX_ATTRIBUTES} fields")));
        }
        let mut children = Vec::from_iter(self.image(&mut fields));
        children.extend(self.data(name, &mut fields, &mut element, depth)?);
        children.extend(self.tiles(&mut fields, depth)?);
        let types = fields.remove("propertytypes");
        for (key, value) in fields {
            let mut each = |name: &str| -> Result<Vec<Element>, Problem> {
                let items = self.items(value)?.into_iter();
                items.map(|item| self.element(name, item, depth + 1)).collect()
            };
            match (key.as_str(), plain(value)) {
                _ if value.get() == "null" => {}
                ("ellipse" | "point" | "capsule", Some(flag)) => {
                    children
                        .extend((flag == "true").then(|| Element::new(&key, self.place(value))));
                }
                (_, Some(text)) => element.attributes.push((key, text)),
                ("layers", _) => children.extend(each("layer")?.into_iter().map(name_layer)),
                ("tilesets", _) => children.extend(each("tileset")?),
                ("objects", _) => children.extend(each("object")?),
                ("animation", _) => {
                    let frames = each("frame")?.into_iter().map(Rc::new).collect();
                    children.push(Element { children: frames, ..self.begin(&key, value, depth)? });
                }
                ("tileset" | "object" | "objectgroup" | "tileoffset" | "grid", _) => {
                    children.push(self.element(&key, value, depth + 1)?);
                }
                ("polygon" | "polyline", _) => children.push(self.path(&key, value)?),
                ("properties", _) => children.push(self.properties(value, types, depth + 1)?),
                _ => children.push(self.begin(&key, value, depth)?),
            }
        }
        element.children = children.into_iter().map(Rc::new).collect();
        Ok(element)
    }

    fn image(&self, fields: &mut Fields<'a>) -> Option<Element> {
        let named = fields.get("image").map(|path| self.place(path));
        let names = [
            ("image", "source"),
            ("imagewidth", "width"),
            ("imageheight", "height"),
            ("transparentcolor", "trans"),
        ];
        let take = |(key, name): (&str, &str)| Some((name.into(), plain(fields.remove(key)?)?));
        let attributes = names.into_iter().filter_map(take).collect();
        Some(Element { attributes, ..Element::new("image", named?) })
    }

    /// A layer's `<data>`. A chunk takes its cells itself.
    fn data(
        &mut self,
        name: &str,
        fields: &mut Fields<'a>,
        element: &mut Element,
        depth: usize,
    ) -> Result<Option<Element>, Problem> {
        let (cells, chunks) = (fields.remove("data"), fields.remove("chunks"));
        let Some(written) = cells.or(chunks) else { return Ok(None) };
        let listed = |cells: &RawValue| cells.get().trim_matches(['[', ']']).to_owned();
        let text = cells.map(|cells| plain(cells).unwrap_or_else(|| listed(cells)));
        if name == "chunk" {
            element.text = text.unwrap_or_default();
            return Ok(None);
        }
        let mut data =
            Element { text: text.unwrap_or_default(), ..self.begin("data", written, depth)? };
        for (key, usual) in [("encoding", "csv"), ("compression", "")] {
            let value = fields.remove(key).and_then(plain).unwrap_or_else(|| usual.into());
            data.attributes.push((key.into(), value));
        }
        for chunk in chunks.map_or(Ok(Vec::new()), |chunks| self.items(chunks))? {
            data.children.push(Rc::new(self.element("chunk", chunk, depth + 1)?));
        }
        Ok(Some(data))
    }

    /// Before Tiled 1.2, tiles went by id, and their properties stood apart.
    fn tiles(&mut self, fields: &mut Fields<'a>, depth: usize) -> Result<Vec<Element>, Problem> {
        let listed = fields.remove("tiles");
        if let Some(list) = listed.filter(|tiles| is_list(tiles)) {
            let items = self.items(list)?.into_iter();
            return items.map(|tile| self.element("tile", tile, depth + 1)).collect();
        }
        let by_id = |all: Option<&'a RawValue>| all.map_or(Ok(Fields::new()), |it| self.fields(it));
        let (described, mut tiles) = (by_id(listed)?, BTreeMap::new());
        let properties = by_id(fields.remove("tileproperties"))?;
        let types = by_id(fields.remove("tilepropertytypes"))?;
        for (id, tile) in described {
            tiles.insert(id, self.element("tile", tile, depth + 1)?);
        }
        for (id, values) in properties {
            let values = self.properties(values, types.get(&id).copied(), depth + 1)?;
            let tile =
                tiles.entry(id).or_insert_with(|| Element::new("tile", values.place.clone()));
            tile.children.push(Rc::new(values));
        }
        let with_id = |(id, mut tile): (String, Element)| {
            tile.attributes.push(("id".into(), id));
            tile
        };
        Ok(tiles.into_iter().map(with_id).collect())
    }

    fn path(&self, name: &str, value: &'a RawValue) -> Result<Element, Problem> {
        #[derive(Deserialize)]
        struct Point {
            x: f64,
            y: f64,
        }
        let points: Vec<Point> = self.open(value, "a list of points")?;
        let points = points.iter().map(|Point { x, y }| format!("{x},{y} ")).collect();
        let attributes = vec![("points".into(), points)];
        Ok(Element { attributes, ..Element::new(name, self.place(value)) })
    }

    /// A list of properties; or values by name, as in a class and before Tiled 1.2.
    fn properties(
        &mut self,
        value: &'a RawValue,
        types: Option<&'a RawValue>,
        depth: usize,
    ) -> Result<Element, Problem> {
        let mut all = self.begin("properties", value, depth)?;
        if is_list(value) {
            for property in self.items(value)? {
                all.children.push(Rc::new(self.typed("property", property, depth)?));
            }
            return Ok(all);
        }
        let types = types.map_or(Ok(Fields::new()), |types| self.fields(types))?;
        for (name, value) in self.fields(value)? {
            let kind = types.get(&name).copied().and_then(plain);
            let mut property = self.value("property", value, kind, depth)?;
            property.attributes.push(("name".into(), name));
            all.children.push(Rc::new(property));
        }
        Ok(all)
    }

    /// `{"name": ..., "type": ..., "value": ...}`
    fn typed(&mut self, name: &str, entry: &'a RawValue, depth: usize) -> Result<Element, Problem> {
        let fields = self.fields(entry)?;
        let text = |key: &str| fields.get(key).copied().and_then(plain);
        let Some(value) = fields.get("value") else { return self.begin(name, entry, depth) };
        let mut element = self.value(name, value, text("type"), depth)?;
        element.attributes.extend(text("name").map(|name| ("name".into(), name)));
        Ok(element)
    }

    fn value(
        &mut self,
        name: &str,
        value: &'a RawValue,
        kind: Option<String>,
        depth: usize,
    ) -> Result<Element, Problem> {
        let mut element = self.begin(name, value, depth)?;
        let evident = match value.get().as_bytes()[0] {
            b'{' => {
                element.children.push(Rc::new(self.properties(value, None, depth + 1)?));
                "class"
            }
            b'[' => {
                for item in self.items(value)? {
                    element.children.push(Rc::new(match item.get().starts_with('{') {
                        true => self.typed("item", item, depth + 1)?,
                        false => self.value("item", item, None, depth + 1)?,
                    }));
                }
                "list"
            }
            b't' | b'f' => "bool",
            b'"' | b'n' => "string",
            _ if value.get().parse::<i64>().is_ok() => "int",
            _ => "float",
        };
        element.attributes.push(("type".into(), kind.unwrap_or_else(|| evident.into())));
        element.attributes.extend(plain(value).map(|text| ("value".into(), text)));
        Ok(element)
    }
}

fn name_layer(mut layer: Element) -> Element {
    if let Some(kind) = layer.get("type").filter(|kind| *kind != "tilelayer") {
        layer.name = kind.to_owned();
    }
    layer
}
