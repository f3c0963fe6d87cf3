#pragma once

#include "net/tls.hpp"
