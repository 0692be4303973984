//! Spanish.

use super::{Kind::*, Language};

#[rustfmt::skip]
pub const WORDS: Language = &[
    (UserCode, "id empleado|código de empleado|número de empleado|legajo|matrícula|matricula|dni|cédula|cedula|\
        rut|código|codigo"),
    (Account, "correo|correo electrónico|usuario"),
    (UserName, "nombre completo|nombre y apellido|apellidos y nombres|nombre|nombres|empleado|alumno|estudiante|\
        trabajador"),
    (Timestamp, "marca temporal|marca de tiempo|fecha y hora|fecha hora"),
    (Date, "fecha|día|dia"),
    (Arrival, "hora|entrada|hora de entrada|hora entrada|llegada|ingreso|primera entrada|primera unión"),
    (Status, "estado|estatus"),
    (Attendance, "asistencia"),
    (CameOrNot, "presente|asistió"),
    (Joined, "fecha de ingreso|fecha de alta|fecha de contratación"),
    (Left, "fecha de baja|fecha de salida"),
    (Group, "departamento|grupo|equipo"),
    (Cycle, "turno|turnos"),
    (LastName, "apellido|apellidos"),
    (HoursWorked, "horas|horas trabajadas"),
    (Duration, "duración"),
    (Balance, "saldo"),
    (Circumstance, "departamento|sede|lugar|curso|materia|grupo|proyecto"),
    (Departure, "salida|hasta"),
    (PlanOrDuration, "turno|horario|duración|horas"),
    (OtherDate, "nacimiento|contratación"),
    (Birth, "nacimiento"),
    (Present, "presente|asistió|asistio|puntual|a tiempo"),
    (Late, "tarde|tardanza|retardo|retraso"),
    (Excused, "justificado|justificada|permiso|vacaciones|licencia|enfermo|enfermedad|incapacidad"),
    (Absent, "ausente|ausencia|falta|faltó|inasistencia|injustificado|injustificada|no asistió"),
    (Denial, "sin|rechazado|rechazada|denegado|cancelado"),
    (Undecided, "pendiente|solicitado"),
    (DayOff, "libre|descanso|feriado|festivo"),
    (Punched, "entrada|salida"),
    (Yes, "sí|si|verdadero"),
    (No, "falso"),
    (MadeAt, "generado|impreso"),
    (MonthLabel, "mes"),
    (AnyTime, "hora"),
    (Start, "inicio|desde"),
    (End, "hasta"),
    (Note, "nota|notas|observaciones|comentario|comentarios|motivo"),
    (Half, "medio día"),
    (Approved, "aprobado"),
    (Nobody, "desconocido"),
    (Months, "enero,ene|febrero|marzo|abril,abr|mayo|junio|julio|agosto,ago|septiembre,setiembre|octubre|\
        noviembre|diciembre,dic"),
    (Weekdays, "lunes,lu|martes,ma|miércoles,mié,mie,x|jueves,jue,ju|viernes,vie,vi|sábado,sáb,sab|\
        domingo,dom,do"),
];
