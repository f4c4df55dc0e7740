#include "feature/methods.h"

#include "base/choice.h"

#define ADDRESS(name) &lk_method_##name,
static const lk_method *const methods[] = {LK_EACH_METHOD(ADDRESS)};

const lk_choice *lk_method_at(size_t n)
{
    return n < G_N_ELEMENTS(methods) ? &methods[n]->choice : nullptr;
}

const lk_method *lk_method_find(const char *name, lk_error *error)
{
    return lk_choose(lk_method_at, "method", name, error);
}
