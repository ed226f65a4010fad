// C++, in a file whose name does not say so.
#include <algorithm>
#include <ceed.h>
#include <cmath>

struct Decay {
    CeedScalar rate;
    CeedScalar at(CeedScalar x) const
    {
        return std::exp(-rate * x);
    }
};

namespace tools
{
template <int N> CEED_QFUNCTION_HELPER void Norm(const CeedScalar (&x)[N], CeedScalar &norm)
{
    norm = 0;
    for (auto each : x)
        norm += each * each;
    norm = std::sqrt(norm);
}
} // namespace tools

CEED_QFUNCTION(decay)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)
{
    constexpr int size = 3;
    const auto *law = static_cast<const Decay *>(ctx);
    for (CeedInt i = 0; i < Q; i++) {
        CeedScalar x[size], norm;
        for (int k = 0; k < size; k++)
            x[k] = in[0][k * Q + i];
        tools::Norm(x, norm);
        out[0][i] = law->at(std::max(norm, CeedScalar(0.5)));
    }
    return 0;
}
