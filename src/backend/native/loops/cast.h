/* The loop that casts FROM to P, if the wider of them fills a register: to_f32_from_i8. */

#if (BYTES > FROM_BYTES ? BYTES : FROM_BYTES) == PACKET_REGISTER_BYTES
#if IS_BOOL
OP_LOOP(PACKET_JOIN(to_bool, PACKET_FROM(PACKET_PICK_SUFFIX)))
#else
OP_LOOP(PACKET_JOIN(PACKET_JOIN(to_, T), PACKET_FROM(PACKET_PICK_SUFFIX)))
#endif
{
    EACH_PACKET(BYTES, FROM_BYTES, 0)
    P_(store)(result, CAST(P, FROM)(FROM_(load)(a)));
}
#endif
