//! How the types that are text in JSON are described in OpenAPI.

use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, RefOr, Schema, Type},
};

use crate::ledger::{
    ClockTime, Day, DayRef, Label, Month, Name, UserId, WorkspaceName, Zone,
    access::{addresses::AddressRange, stored_key::KeyId, terminal::Serial},
    bitmaps::fields::FieldType,
    signing::user_day::Status,
};

macro_rules! text_schemas {
    ($($type:ty: $example:literal, $description:literal;)*) => {$(
        impl PartialSchema for $type {
            fn schema() -> RefOr<Schema> {
                ObjectBuilder::new().schema_type(Type::String).description(Some($description)).examples([$example]).into()
            }
        }

        impl ToSchema for $type {}
    )*};
}

text_schemas! {
    Day: "2025-01-15", "A day, as `YYYY-MM-DD`.";
    DayRef: "2025-01-15", "A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.";
    Month: "2025-01", "A month, as `YYYY-MM`.";
    ClockTime: "09:00", "A time on the wall clock, as `HH:MM` or `HH:MM:SS`.";
    Zone: "Asia/Shanghai", "An IANA time zone.";
    UserId: "42", "A user id: 1 to 128 bytes, compared exactly.";
    WorkspaceName: "chess", "A workspace's name: 1 to 40 of `a-z 0-9 -`.";
    Name: "sign", "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot.";
    Label: "night", "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters.";
    AddressRange: "192.168.1.0/24", "An IP address, or a CIDR range.";
    KeyId: "0194694fa1c04e21", "A key's id, which is no secret.";
    Serial: "CKJG201960001", "A terminal's serial number: 1 to 64 ASCII letters, digits or signs.";
    Status: "signed", "`signed`, `excused`, `off`, `absent`, `pending`, `frozen` or `dropped`. Later releases may add others.";
    FieldType: "u4", "`i1` to `i64`, or `u1` to `u63`.";
}
