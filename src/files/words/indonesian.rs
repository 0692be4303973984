//! Indonesian and Malay.

use super::{Kind::*, Language};

#[rustfmt::skip]
pub const WORDS: Language = &[
    (UserCode, "nik|nip|nis|nisn|nim|npm|id karyawan|id pegawai|no induk"),
    (UserName, "nama|nama lengkap|nama karyawan|nama pegawai|nama siswa|nama mahasiswa"),
    (RowNumber, "nomor|bil"),
    (Date, "tanggal|tgl|tarikh"),
    (Arrival, "jam|waktu|jam masuk|masuk|scan masuk|waktu masuk|jam datang"),
    (Status, "keterangan|status kehadiran"),
    (Attendance, "kehadiran|absensi|presensi"),
    (CameOrNot, "hadir"),
    (Joined, "tanggal masuk|tanggal bergabung"),
    (Left, "tanggal keluar"),
    (Departure, "pulang|keluar"),
    (PlanOrDuration, "durasi|jadwal|lembur|jam kerja"),
    (OtherDate, "lahir"),
    (Birth, "lahir"),
    (Present, "hadir|masuk|tepat waktu"),
    (Late, "terlambat|telat"),
    (Excused, "izin|ijin|sakit|cuti"),
    (Absent, "alpa|alfa|alpha|mangkir|bolos|tidak hadir|tidak masuk|tanpa keterangan"),
    (Denial, "tidak|tanpa|ditolak"),
    (DayOff, "libur"),
    (Yes, "ya"),
    (No, "tidak"),
    (Total, "jumlah"),
    (MadeAt, "dicetak"),
    (MonthLabel, "bulan"),
    (Months, "januari|februari|maret|april|mei|juni|juli|agustus,agu|september|oktober|november|desember,des"),
    (Weekdays, "senin,sen|selasa,sel|rabu,rab|kamis,kam|jumat,jum|sabtu,sab|minggu,min"),
];
